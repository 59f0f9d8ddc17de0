/* Wine 8 lacks bcryptprimitives.dll, from which Rust's standard library takes ProcessPrng. */
#include <windows.h>

/* RtlGenRandom, by the name under which it is exported. */
BOOLEAN NTAPI SystemFunction036(PVOID data, ULONG length);

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T length) {
  return SystemFunction036(data, (ULONG)length);
}
