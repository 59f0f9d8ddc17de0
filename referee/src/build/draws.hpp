// Included before a generator's source, so that its random draws can be recorded and replayed as
// `draws.rs` describes. Macros at the end put the names defined here in place of the standard ones.

#include <unistd.h>
#include <unwind.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <ctime>
#include <deque>
#include <fstream>
#include <map>
#include <numeric>
#include <random>
#include <sstream>
#include <string>
#include <type_traits>
#include <vector>

// NOLINTBEGIN(misc-non-private-member-variables-in-classes, misc-unused-using-decls)
namespace stickler {

using Word = unsigned long long;

struct Draw {
  char kind;
  Word site, value, least, most;
  bool is_signed, is_taped;
};

inline struct Tape {
  static constexpr int zeros = 8;
  Word seed = 0, is_forced = 0, cap = 0;
  // Whether a draw is being made, whose own draws are then not noted.
  bool is_busy = false;
  std::string file, seeds;
  std::map<Word, std::deque<Word>> queues;
  std::vector<Draw> draws;

  static const char* variable(const char* name) {
    const char* value = std::getenv(name);
    return value ? value : "";
  }

  Tape() : file(variable("STICKLER_TAPE")) {
    std::istringstream(variable("STICKLER_DRAWS")) >> seed >> is_forced >> cap;
    std::ifstream lines(file);
    for (std::string line; std::getline(lines, line);) {
      std::istringstream words(line);
      Word site = 0, value = 0;
      for (words >> site; words >> value;) queues[site].push_back(value);
      queues[site].resize(queues[site].size() + zeros);
    }
  }

  ~Tape() { save(); }

  void save() const {
    if (!cap) return;
    std::ofstream out(file);
    out << seeds;
    for (const Draw& it : draws) {
      out << it.kind << ' ' << it.site;
      for (const Word word : {it.value, it.least, it.most}) {
        it.is_signed ? out << ' ' << static_cast<long long>(word) : out << ' ' << word;
      }
      out << '\n';
    }
    if (draws.size() > cap) out << "! it makes more than " << cap << " draws\n";
  }
} tape;

inline bool is_noting() { return tape.cap && !tape.is_busy; }

struct Busy {
  bool was_busy = tape.is_busy;
  Busy() { tape.is_busy = true; }
  ~Busy() { tape.is_busy = was_busy; }
};

// A hash of the call stack. Frames in libraries are left out, since those move from run to run.
inline Word site() {
  const auto step = [](_Unwind_Context* frame, void* state) {
    const Word near = 1 << 24, offset = _Unwind_GetIP(frame) - reinterpret_cast<Word>(&site);
    Word& hash = *static_cast<Word*>(state);
    if (offset + near < 2 * near) hash = hash * 1000003 + offset;
    return _URC_NO_REASON;
  };
  Word hash = 0;
  _Unwind_Backtrace(step, &hash);
  return hash;
}

// Makes a draw by calling `real`, notes it, and gives the tape's value in its place.
template <class T, class Real>
T draw(T least, T most, Real real, char kind = 'n') {
  if (!is_noting()) return real();
  const Busy busy;
  using Wide = typename std::conditional<std::is_signed<T>::value, long long, Word>::type;
  Wide value = real();
  const Word at = site();
  if (!tape.queues.empty() && !tape.queues.count(at)) tape.queues[at].resize(Tape::zeros);
  const bool is_taped = !tape.queues.empty() && !tape.queues[at].empty();
  if (is_taped) {
    value = std::max<Wide>(least, std::min<Wide>(most, static_cast<Wide>(tape.queues[at].front())));
    tape.queues[at].pop_front();
  }
  tape.draws.push_back({kind, at, Word(value), Word(least), Word(most), Wide(-1) < 0, is_taped});
  if (tape.draws.size() > tape.cap) tape.save(), std::_Exit(0);
  return static_cast<T>(value);
}

// The same for a `real` that gives a multiple of 2^-53 below 1.
template <class Real>
double fraction(Real real) {
  const Word unit = 1ULL << 53;
  return double(draw<Word>(
             0, unit - 1, [&] { return Word(real() * unit); }, 'f')) /
         unit;
}

// Notes a seed that the generator chose, and gives the one to use.
inline Word seeded(Word own) {
  if (tape.cap) tape.seeds += "s " + std::to_string(own) + "\n";
  return tape.is_forced ? tape.seed++ : own;
}

// Sorts the items by a key each, which starts as the place that the `real` shuffle gives the item.
template <class Iterator, class Real>
void permute(Iterator first, Iterator last, Real real) {
  std::vector<int> order(last - first), keys(order.size()), places(order.size());
  std::iota(order.begin(), order.end(), 0);
  Busy(), real(order.data(), order.data() + order.size());
  const int size = static_cast<int>(order.size());
  for (int i = 0; i < size; i++) places[order[i]] = i;
  for (int i = 0; i < size; i++)
    keys[i] = draw(
        0, INT32_MAX, [&] { return places[i]; }, 'k');
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return keys[a] < keys[b]; });
  for (int i = 0; i < size; i++) places[order[i]] = i;
  for (int i = 0; i < size; i++) {
    for (; places[i] != i; std::swap(places[i], places[places[i]])) {
      std::iter_swap(first + i, first + places[i]);
    }
  }
}

#ifdef STICKLER_PLAIN
template <class T>
using Raw = T;
#else
// An engine's output, which learns its range from `% n`. It holds nothing but the number, so that
// it passes through `printf` as one.
template <class T>
struct Raw {
  T value;
  operator T() const { return value; }

  template <class N, class = typename std::enable_if<std::is_integral<N>::value>::type>
  decltype(T() % N()) operator%(N n) && {
    const auto is_mine = [&](const Draw& it) { return it.kind == 'r' && it.value == Word(value); };
    const auto it = std::find_if(tape.draws.rbegin(), tape.draws.rend(), is_mine);
    if (!is_noting() || n < 1 || it == tape.draws.rend() || Word(n) > it->most) return value % n;
    it->kind = 'n', it->least = 0, it->most = Word(n) - 1;
    it->value = it->is_taped ? std::min(it->value, it->most) : it->value % Word(n);
    return static_cast<T>(it->value);
  }
};
#endif

template <class Base>
struct Engine : Base {
  using Result = typename Base::result_type;
  Engine() : Base(tape.is_forced ? Base(static_cast<Result>(tape.seed++)) : Base()) {}
  explicit Engine(Result own) { seed(own); }
  explicit Engine(std::seed_seq& own) { seed(own); }

  template <class... Own>
  void seed(Own&&... own) {
    Base::seed(own...);
    const Word given = seeded(Base(*this)());
    if (tape.is_forced) Base::seed(static_cast<Result>(given));
  }

  Raw<Result> operator()() {
    return {draw(
        Base::min(), Base::max(), [&] { return Base::operator()(); }, 'r')};
  }
};

// The standard engine inside one of ours, or any other engine as it is.
template <class Base>
Base& inner(Engine<Base>& engine) {
  return engine;
}
template <class Other>
Other& inner(Other& engine) {
  return engine;
}

template <class T = int>
struct stickler_uniform : std::uniform_int_distribution<T> {
  using Base = std::uniform_int_distribution<T>;
  using Base::Base;

  template <class Source>
  T operator()(Source& source) {
    return (*this)(source, this->param());
  }
  template <class Source>
  T operator()(Source& source, const typename Base::param_type& range) {
    return draw(range.a(), range.b(), [&] { return Base::operator()(inner(source), range); });
  }
};
#ifdef __cpp_deduction_guides
template <class T>
stickler_uniform(T, T) -> stickler_uniform<T>;
#endif

}  // namespace stickler

inline stickler::Raw<int> stickler_rand() { return {stickler::draw(0, RAND_MAX, std::rand, 'r')}; }
inline void stickler_srand(unsigned own) { std::srand(unsigned(stickler::seeded(own))); }
inline std::time_t stickler_time(std::time_t* out) {
  const std::time_t now = std::time(nullptr) + (stickler::tape.cap ? getpid() : 0);
  return out ? *out = now : now;
}

namespace std {

using ::stickler_rand, ::stickler_srand, ::stickler_time;
using stickler_mt19937 = stickler::Engine<mt19937>;
using stickler_mt19937_64 = stickler::Engine<mt19937_64>;
using stickler_minstd_rand = stickler::Engine<minstd_rand>;
using stickler_minstd_rand0 = stickler::Engine<minstd_rand0>;
using stickler_ranlux24 = stickler::Engine<ranlux24>;
using stickler_ranlux48 = stickler::Engine<ranlux48>;
using stickler_knuth_b = stickler::Engine<knuth_b>;
using stickler_default_random_engine = stickler::Engine<default_random_engine>;
using stickler::stickler_uniform;

template <class Iterator, class Base>
void shuffle(Iterator first, Iterator last, stickler::Engine<Base>& engine) {
  stickler::permute(first, last, [&](int* a, int* b) { shuffle(a, b, stickler::inner(engine)); });
}
template <class Iterator, class Base>
void shuffle(Iterator first, Iterator last, stickler::Engine<Base>&& engine) {
  shuffle(first, last, engine);
}
#ifdef __GLIBCXX__
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
template <class Iterator>
void stickler_random_shuffle(Iterator first, Iterator last) {
  stickler::permute(first, last, [](int* a, int* b) { random_shuffle(a, b); });
}
template <class Iterator, class Source>
void stickler_random_shuffle(Iterator first, Iterator last, Source&& source) {
  random_shuffle(first, last, source);
}
#endif

}  // namespace std
// NOLINTEND(misc-non-private-member-variables-in-classes, misc-unused-using-decls)

#define time stickler_time
#define mt19937 stickler_mt19937
#define mt19937_64 stickler_mt19937_64
#define minstd_rand stickler_minstd_rand
#define minstd_rand0 stickler_minstd_rand0
#define ranlux24 stickler_ranlux24
#define ranlux48 stickler_ranlux48
#define knuth_b stickler_knuth_b
#define default_random_engine stickler_default_random_engine
#define uniform_int_distribution stickler_uniform
// testlib defines these itself, to forbid them.
#ifndef STICKLER_TESTLIB
inline const bool stickler_is_seeded =
    (std::srand(stickler::tape.is_forced ? unsigned(stickler::tape.seed) : 1), true);
#define rand stickler_rand
#define srand stickler_srand
#define random_shuffle stickler_random_shuffle
#endif

// An optimiser may copy a call, which would then count as two sites.
#ifdef __clang__
#pragma clang optimize off
#else
#pragma GCC optimize("O0")
#endif
