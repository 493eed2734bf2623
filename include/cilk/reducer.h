// Cilk's reducers, for numbers of up to 64 bits. A loop that updates one is a
// reduction on any device.
//
//   cilk::reducer<cilk::op_add<long>> Sum;
//   cilk_for (int I = 0; I < N; ++I)
//     *Sum += A[I];
//   return Sum.get_value();
//
// The views are op_add, op_mul, op_and, op_or, op_xor, op_min, op_max,
// op_min_index and op_max_index. Older names such as reducer_opadd work too,
// and each <cilk/reducer_*.h> includes this file.
//
// If data chooses among several reducers, or a function in another file updates
// one, the updates are atomic instead. A floating-point sum may then differ
// from run to run. The _index forms take a lock whenever they improve, and of
// equal values keep the lowest index.
#ifndef GFX_CILK_REDUCER_H
#define GFX_CILK_REDUCER_H

#include <limits>
#include <type_traits>

// The compiler makes this true where it can see to it that the update is safe.
extern "C" __attribute__((__weak__, __const__, __nothrow__)) int
__gfx_is_reduced(const void *Value);
extern "C" __attribute__((__weak__, __const__, __nothrow__)) int
__gfx_is_reduced(const void *) {
  return 0;
}

// NOLINTBEGIN(readability-identifier-naming)
namespace cilk {
namespace internal {

template <typename T> class Number {
  static_assert(std::is_arithmetic<T>::value && sizeof(T) <= 8,
                "a reducer holds a number of up to 64 bits");

public:
  typedef T value_type;
  explicit Number(T First) : Value(First) {}
  const T &get_value() const { return Value; }
  void set_value(T New) { Value = New; }

protected:
  template <typename Fn> void update(Fn Next) {
    if (__gfx_is_reduced(&Value)) {
      Value = static_cast<T>(Next(Value));
      return;
    }
    T Old, New;
    __atomic_load(&Value, &Old, __ATOMIC_RELAXED);
    do
      New = static_cast<T>(Next(Old));
    while (!__atomic_compare_exchange(&Value, &Old, &New, false,
                                      __ATOMIC_RELAXED, __ATOMIC_RELAXED));
  }

private:
  T Value;
};

/// The right side of 'view = view + a + b', which does its work as it goes.
template <typename View> struct Updated {
  View &Target;
};

template <typename T, bool IsMin> T extreme() {
  typedef std::numeric_limits<T> Limits;
#if !__FINITE_MATH_ONLY__ && !defined(__GFX_NO_INFINITIES__)
  if (Limits::has_infinity)
    return IsMin ? Limits::infinity() : static_cast<T>(-Limits::infinity());
#endif
  return IsMin ? Limits::max() : Limits::lowest();
}

/// Of equal values, it keeps the one with the lowest index.
template <typename Index, typename T, bool IsMin> class Indexed {
public:
  Indexed() : Value(extreme<T, IsMin>()), At(), IsSet(0), Lock(0) {}
  Indexed(Index FirstAt, T First)
      : Value(First), At(FirstAt), IsSet(1), Lock(0) {}
  const T &get_value() const { return Value; }
  const Index &get_index() const { return At; }
  bool is_set() const { return IsSet != 0; }

protected:
  // A thread in lockstep with the lock's holder must not wait outside this
  // loop.
  void offer(Index NewAt, T New) {
    for (volatile int Done = 0; !Done && mayWin(NewAt, New);) {
      if (__atomic_exchange_n(&Lock, 1, __ATOMIC_ACQUIRE))
        continue;
      if (mayWin(NewAt, New)) {
        __atomic_store(&At, &NewAt, __ATOMIC_RELAXED);
        __atomic_store(&Value, &New, __ATOMIC_RELEASE);
        __atomic_store_n(&IsSet, 1, __ATOMIC_RELEASE);
      }
      __atomic_store_n(&Lock, 0, __ATOMIC_RELEASE);
      Done = 1;
    }
  }

private:
  bool mayWin(Index NewAt, T New) {
    T Best;
    Index BestAt;
    const int HasBest = __atomic_load_n(&IsSet, __ATOMIC_ACQUIRE);
    __atomic_load(&Value, &Best, __ATOMIC_ACQUIRE);
    __atomic_load(&At, &BestAt, __ATOMIC_RELAXED);
    return (IsMin ? New < Best : Best < New) ||
           (New == Best && (!HasBest || NewAt < BestAt));
  }

  T Value;
  Index At;
  int IsSet, Lock;
};

} // namespace internal

#define GFX_REDUCER_OPERATOR(View, Op)                                         \
  View &operator Op## = (T Term) {                                             \
    this->update([=](T Old) { return Old Op Term; });                          \
    return *this;                                                              \
  }                                                                            \
  internal::Updated<View> operator Op(T Term) { return {*this Op## = Term}; }  \
  friend internal::Updated<View> operator Op(internal::Updated<View> Sum,      \
                                             T Term) {                         \
    return Sum.Target Op Term;                                                 \
  }

#define GFX_REDUCER_VIEW(View, Identity)                                       \
  explicit View(T First = Identity) : internal::Number<T>(First) {}            \
  View &operator=(internal::Updated<View>) { return *this; }

template <typename T> struct op_add : internal::Number<T> {
  GFX_REDUCER_VIEW(op_add, T())
  GFX_REDUCER_OPERATOR(op_add, +)
  GFX_REDUCER_OPERATOR(op_add, -)
  void operator++() { *this += 1; }
  void operator++(int) { *this += 1; }
  void operator--() { *this -= 1; }
  void operator--(int) { *this -= 1; }
};

template <typename T> struct op_mul : internal::Number<T> {
  GFX_REDUCER_VIEW(op_mul, T(1))
  GFX_REDUCER_OPERATOR(op_mul, *)
};

template <typename T> struct op_and : internal::Number<T> {
  GFX_REDUCER_VIEW(op_and, static_cast<T>(-1))
  GFX_REDUCER_OPERATOR(op_and, &)
};

template <typename T> struct op_or : internal::Number<T> {
  GFX_REDUCER_VIEW(op_or, T())
  GFX_REDUCER_OPERATOR(op_or, |)
};

template <typename T> struct op_xor : internal::Number<T> {
  GFX_REDUCER_VIEW(op_xor, T())
  GFX_REDUCER_OPERATOR(op_xor, ^)
};

template <typename T> struct op_min : internal::Number<T> {
  GFX_REDUCER_VIEW(op_min, (internal::extreme<T, true>()))
  void calc_min(T Term) {
    this->update([=](T Old) { return Term < Old ? Term : Old; });
  }
};

template <typename T> struct op_max : internal::Number<T> {
  GFX_REDUCER_VIEW(op_max, (internal::extreme<T, false>()))
  void calc_max(T Term) {
    this->update([=](T Old) { return Old < Term ? Term : Old; });
  }
};

#undef GFX_REDUCER_OPERATOR
#undef GFX_REDUCER_VIEW

template <typename T>
internal::Updated<op_min<T>> min_of(op_min<T> &View,
                                    typename op_min<T>::value_type Term) {
  View.calc_min(Term);
  return {View};
}

template <typename T>
internal::Updated<op_max<T>> max_of(op_max<T> &View,
                                    typename op_max<T>::value_type Term) {
  View.calc_max(Term);
  return {View};
}

template <typename Index, typename T>
struct op_min_index : internal::Indexed<Index, T, true> {
  using internal::Indexed<Index, T, true>::Indexed;
  void calc_min(Index At, T Term) { this->offer(At, Term); }
};

template <typename Index, typename T>
struct op_max_index : internal::Indexed<Index, T, false> {
  using internal::Indexed<Index, T, false>::Indexed;
  void calc_max(Index At, T Term) { this->offer(At, Term); }
};

/// There is one view, so a reducer is its view, as the older names expect.
template <typename View> struct reducer : View {
  typedef View view_type;
  using View::View;
  using View::operator=;
  reducer() = default;
  reducer(const reducer &) = delete;
  View &view() { return *this; }
  View &operator*() { return *this; }
  View *operator->() { return this; }
};

template <typename T> using reducer_opadd = reducer<op_add<T>>;
template <typename T> using reducer_opmul = reducer<op_mul<T>>;
template <typename T> using reducer_opand = reducer<op_and<T>>;
template <typename T> using reducer_opor = reducer<op_or<T>>;
template <typename T> using reducer_opxor = reducer<op_xor<T>>;
template <typename T> using reducer_min = reducer<op_min<T>>;
template <typename T> using reducer_max = reducer<op_max<T>>;
template <typename Index, typename T>
using reducer_min_index = reducer<op_min_index<Index, T>>;
template <typename Index, typename T>
using reducer_max_index = reducer<op_max_index<Index, T>>;

} // namespace cilk
// NOLINTEND(readability-identifier-naming)

#endif
