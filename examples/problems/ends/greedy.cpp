// Takes the larger coin.
#include <cstdio>

int main() {
  int count, coins[6] = {};
  while (std::scanf("%d", &count) == 1 && count >= 1 && count <= 6) {
    for (int place = 0; place < count; ++place) {
      if (std::scanf("%d", &coins[place]) != 1) {
        return 1;
      }
    }
    std::puts(coins[0] >= coins[count - 1] ? "L" : "R");
    std::fflush(stdout);
  }
}
