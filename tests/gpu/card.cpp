// A pretend card, as a process of its own, since the sanitizers must start with the program.
// fake_cupy.py sends it orders as 64-bit words, and each order gets one word in reply.
#include <sanitizer/asan_interface.h>

#include "cuda.h"
#include "kernels.cu"

// A launch says how much of this its blocks may use.
Slice block_memory[256 * 1024 / sizeof(Slice)];

enum Order { ALLOCATE, RELEASE, ALLOW, FORBID, WRITE, READ, LAUNCH };

static u64 next_word() {
    u64 word;
    if (fread(&word, sizeof word, 1, stdin) != 1) _Exit(0);
    return word;
}

template <class Struct> static void launch(void (*function)(Struct)) {
    u64 blocks = next_word(), threads = next_word(), shared_bytes = next_word();
    if (8 * next_word() != sizeof(Struct)) emulator::fail("the struct has another size", 0);
    Struct argument;
    if (fread(&argument, sizeof argument, 1, stdin) != 1) _Exit(0);
    ASAN_POISON_MEMORY_REGION(block_memory, sizeof block_memory);
    ASAN_UNPOISON_MEMORY_REGION(block_memory, shared_bytes);
    emulator::kernel = [&] { function(argument); };
    emulator::run_grid(blocks, threads, [&] { memset(block_memory, 0xa5, shared_bytes); });
}

template <class... Functions> static void launch_numbered(u64 number, Functions... functions) {
    ((number-- == 0 ? launch(functions) : void()), ...);
}

static u64 obey(u64 order) {
    if (order == LAUNCH) return launch_numbered(next_word(), KERNELS), 0;
    char *address = (char *)next_word();
    u64 size = next_word();
    if (order == ALLOCATE) address = (char *)malloc(size);
    if (order == ALLOCATE || order == FORBID) ASAN_POISON_MEMORY_REGION(address, size);
    if (order == RELEASE) free(address);
    if (order == ALLOW) ASAN_UNPOISON_MEMORY_REGION(address, size), memset(address, 0xa5, size);
    if (order == WRITE && fread(address, 1, size, stdin) != size) _Exit(0);
    if (order == READ) fwrite(address, 1, size, stdout);
    return (u64)address;
}

int main() {
    for (unsigned i = 0; i < emulator::MOST_THREADS; i++) emulator::start_thread(i);
    for (;;) {
        u64 reply = obey(next_word());
        fwrite(&reply, sizeof reply, 1, stdout);
        fflush(stdout);
    }
}
