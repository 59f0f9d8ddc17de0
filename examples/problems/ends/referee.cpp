// Plays one game on the seed that is its argument.
#include <cstdio>
#include <cstdlib>
#include <random>

int main(int argc, char **argv) {
  char line[100];
  if (argc != 2 || !std::fgets(line, sizeof line, stdin)) {
    return 1;
  }
  std::minstd_rand random(std::strtoul(argv[1], nullptr, 10) + 1);
  int coins[6];
  for (int &coin : coins) {
    coin = 1 + static_cast<int>(random() % 9);
  }
  int left = 0, right = 6, wealth[2] = {0, 0};
  for (int seat = 0; left < right; seat = 1 - seat) {
    std::printf("###Input %d\n%d", seat, right - left);
    for (int place = left; place < right; ++place) {
      std::printf(" %d", coins[place]);
    }
    std::printf("\n###Output %d 1\n", seat);
    std::fflush(stdout);
    if (!std::fgets(line, sizeof line, stdin) || (line[0] != 'L' && line[0] != 'R')) {
      std::printf("###Error %d expected L or R\n###End %d %d\n", seat, 1 - seat, seat);
      return 0;
    }
    wealth[seat] += line[0] == 'L' ? coins[left++] : coins[--right];
  }
  std::puts(wealth[0] == wealth[1]  ? "###End 01"
            : wealth[0] > wealth[1] ? "###End 0 1"
                                    : "###End 1 0");
}
