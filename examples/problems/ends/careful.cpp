// Takes the coin that leaves it furthest ahead after a greedy reply.
#include <algorithm>
#include <cstdio>

int main() {
  int count, coins[6] = {};
  while (std::scanf("%d", &count) == 1 && count >= 1 && count <= 6) {
    for (int place = 0; place < count; ++place) {
      if (std::scanf("%d", &coins[place]) != 1) {
        return 1;
      }
    }
    int last = count - 1;
    int left = coins[0] - (last > 0 ? std::max(coins[1], coins[last]) : 0);
    int right = coins[last] - (last > 0 ? std::max(coins[0], coins[last - 1]) : 0);
    std::puts(left >= right ? "L" : "R");
    std::fflush(stdout);
  }
}
