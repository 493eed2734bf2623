// Array notation in templates, classes and lambdas, and on library types.
// E2E: host
// clang-format off
#include "twin.h"
#include <algorithm>
#include <complex>
#include <vector>

namespace ns { const int k = 2; }
int length = 3;

template <class T, int N> struct Row {
  T v[N];
  explicit Row(T x) { TWIN((v[:] = x;), (EACH(i, N) v[i] = x;)) }
  T top() const {
    return TWIN((__sec_reduce_max(this->v[:])), (*std::max_element(v, v + N)));
  }
  void add(T x) { TWIN((v[0:N] += x * static_cast<T>(__sec_implicit_index(0));),
                       (EACH(i, N) v[i] += x * i;)) }
};

template <class V> auto total(const V &v) {
  TWIN((return __sec_reduce_add(v[0:v.size()]);),
       (typename V::value_type s{}; for (auto x : v) s += x; return s;))
}

int main() {
  std::vector<int> a(12), b(12);
  FILL(b, 12);
  TWIN((a[ns::k:ns::k:ns::k] = std::max<int>(b[0:2], b[5]); a[9:::length] = length ? b.back() + 0 * b[0:3] : b.at(99);),
       (EACH(i, 2) a[2 + 2 * i] = std::max(b[i], b[5]); EACH(i, 3) a[9 + i] = b[11];))
  auto scale = [&](int by) { TWIN((a[0:12] *= by;), (EACH(i, 12) a[i] *= by;)) };
  scale(3);
  TWIN((std::swap(a[0:3], b[3:3]); a[0:3] += [&](int x) { return x + b[0]; }(b[0:3]);),
       (EACH(i, 3) { std::swap(a[i], b[3 + i]); a[i] += b[i] + b[0]; }))
  SHOW_N(a.data(), 12);

  std::vector<Row<float, 4>> rows(3, Row<float, 4>(1.5f));
  float tops[3];
  TWIN((rows[0:3].add(float(b[0:3])); tops[:] = rows[0:3].top();),
       (EACH(i, 3) { rows[i].add(b[i]); tops[i] = rows[i].top(); }))
  SHOW(tops);

  std::vector<std::complex<double>> z(3);
  TWIN((z[0:3] = std::complex<double>{1, 2} * double(b[0:3]);),
       (EACH(i, 3) z[i] = std::complex<double>{1, 2} * double(b[i]);))
  int positive{TWIN((__sec_reduce_add(b[0:12] > 0)),
                    (int(std::count_if(b.begin(), b.end(), [](int x) { return x > 0; }))))};
  printf("%d %g %d\n", total(a), total(z).imag(), positive);
}
