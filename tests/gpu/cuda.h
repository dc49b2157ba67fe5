// Just enough of CUDA to run the kernels on a CPU, under the sanitizers.
//
// Each thread of a block is a coroutine that gives way at every barrier and vote. Blocks run one
// after another, in a random order. Within a block, a random warp runs as far as it can, and then
// another. So a missing barrier gives a wrong count, and a barrier that is not reached is reported.
#include <ucontext.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <numeric>
#include <random>
#include <vector>

#define __global__
#define __device__
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __shared__ static __attribute__((section("shared_memory")))
#define UNCHECKED __attribute__((no_sanitize("address", "undefined"), noinline))
#define __popc __builtin_popcount
#define __ldg(at) (*(at))
#define __ldcg(at) (*(at))
#define __stcg(at, x) (*(at) = (x))
#define __ffs __builtin_ffs

using std::max;
using std::min;
static struct { unsigned x; } threadIdx, blockIdx, blockDim;
extern unsigned long long __start_shared_memory[], __stop_shared_memory[];

namespace emulator {

const unsigned MOST_THREADS = 1024;

struct Barrier { unsigned waiting, round, line; };

// What the lanes of a warp offered at a vote. A fast lane may reach the next vote before a slow
// one has read this, so two of them take turns.
struct Vote { unsigned long long offers[32]; unsigned ballot, sum, largest; };

struct Thread {
    void *resume[5];
    Barrier *barrier;
    unsigned round;
    bool is_done;
    alignas(16) char stack[1 << 15];
};

static Thread threads[MOST_THREADS];
static Barrier block_barrier, warp_barriers[MOST_THREADS / 32];
static Vote votes[MOST_THREADS / 32][2];
static void *scheduler[5];
static std::function<void()> kernel;
static std::minstd_rand chance;

[[noreturn]] static void fail(const char *why, unsigned line) {
    fprintf(stderr, "%s (line %u)\n", why, line);
    abort();
}

// swapcontext asks the system about signals each time, which is fifty times as slow as this.
UNCHECKED static void jump(void **to) { __builtin_longjmp(to, 1); }
UNCHECKED static void switch_to(void **from, void **to) {
    if (!__builtin_setjmp(from)) jump(to);
}

UNCHECKED static void meet(Barrier &barrier, unsigned size, unsigned line) {
    if (barrier.waiting && barrier.line != line) fail("threads wait in different places", line);
    Thread &thread = threads[threadIdx.x];
    thread.barrier = &barrier, thread.round = barrier.round, barrier.line = line;
    if (++barrier.waiting == size) barrier.waiting = 0, barrier.round++;
    switch_to(thread.resume, scheduler);
}

UNCHECKED static const Vote &vote(unsigned lanes, unsigned long long offer, unsigned line) {
    if (lanes != 0xffffffff) fail("only whole warps can vote here", line);
    Barrier &barrier = warp_barriers[threadIdx.x / 32];
    Vote &vote = votes[threadIdx.x / 32][barrier.round % 2];
    if (!barrier.waiting) vote.ballot = vote.sum = vote.largest = 0;
    vote.offers[threadIdx.x % 32] = offer;
    vote.ballot |= (offer != 0) << threadIdx.x % 32;
    vote.sum += offer;
    if (offer > vote.largest) vote.largest = offer;
    meet(barrier, 32, line);
    return vote;
}

UNCHECKED static void live(unsigned number) {
    for (;;) {
        switch_to(threads[number].resume, scheduler);
        kernel();
        threads[number].is_done = true;
    }
}

UNCHECKED static void start_thread(unsigned number) {
    static ucontext_t context;
    getcontext(&context);
    context.uc_stack.ss_sp = threads[number].stack;
    context.uc_stack.ss_size = sizeof threads[number].stack;
    makecontext(&context, (void (*)())live, 1, number);
    if (!__builtin_setjmp(scheduler)) setcontext(&context);
}

// Returns how many steps the warp took before it had to wait for the others.
UNCHECKED static unsigned run_warp(unsigned warp) {
    unsigned shuffle = chance() % 32, steps = 0, before;
    do {
        before = steps;
        for (unsigned lane = 0; lane < 32; lane++) {
            Thread &thread = threads[threadIdx.x = 32 * warp + (lane ^ shuffle)];
            if (thread.is_done) continue;
            if (thread.barrier && thread.barrier->round == thread.round) continue;
            switch_to(scheduler, thread.resume);
            steps++;
        }
    } while (steps != before);
    return steps;
}

UNCHECKED static void run_block() {
    // On a card, shared memory starts with whatever was there before.
    unsigned long long rubbish = chance() * 0x9e3779b97f4a7c15;
    for (volatile auto *word = __start_shared_memory; word < __stop_shared_memory; word++)
        *word = rubbish;
    for (unsigned i = 0; i < blockDim.x; i++) threads[i].is_done = false, threads[i].barrier = 0;
    for (unsigned steps = 1; steps;) {
        unsigned warps = blockDim.x / 32, shuffle = chance() % warps;
        steps = 0;
        for (unsigned warp = 0; warp < warps; warp++) steps += run_warp((warp + shuffle) % warps);
    }
    for (unsigned i = 0; i < blockDim.x; i++)
        if (!threads[i].is_done) fail("a thread waits for ever", threads[i].barrier->line);
}

static void run_grid(unsigned blocks, unsigned size, std::function<void()> before_block) {
    if (!blocks) fail("a card would refuse this grid", 0);
    if (!size || size % 32 || size > MOST_THREADS) fail("a block must have whole warps here", 0);
    std::vector<unsigned> order(blocks);
    std::iota(order.begin(), order.end(), 0);
    std::shuffle(order.begin(), order.end(), chance);
    blockDim.x = size;
    for (unsigned block : order) {
        blockIdx.x = block;
        before_block();
        run_block();
    }
}

}  // namespace emulator

#define VOTE(lanes, offer) emulator::vote(lanes, offer, __LINE__)
#define __syncthreads() emulator::meet(emulator::block_barrier, blockDim.x, __LINE__)
#define __syncwarp() VOTE(0xffffffff, 0)
#define __ballot_sync(lanes, p) (+VOTE(lanes, p).ballot)
#define __shfl_sync(lanes, x, ...) VOTE(lanes, x).offers[source_thread(__VA_ARGS__)]
#define __shfl_xor_sync(lanes, own, bits) __shfl_sync(lanes, own, threadIdx.x ^ (bits))
#define __reduce_add_sync(lanes, x) (+VOTE(lanes, x).sum)
#define __reduce_max_sync(lanes, x) (+VOTE(lanes, x).largest)

// A shuffle stays within each `width` threads.
static unsigned source_thread(unsigned from, unsigned width = 32) {
    return threadIdx.x % 32 / width * width + from % width;
}

template <class T> static T atomicAdd(T *at, T x) { return (*at += x) - x; }

// Each look at this clock takes a tick.
static unsigned long long clock64() {
    static unsigned long long ticks;
    return ticks++;
}

static unsigned __dp4a(unsigned a, unsigned b, unsigned sum) {
    for (int shift = 0; shift < 32; shift += 8) sum += (a >> shift & 255) * (b >> shift & 255);
    return sum;
}

static unsigned __funnelshift_r(unsigned low, unsigned high, unsigned by) {
    return ((unsigned long long)high << 32 | low) >> by % 32;
}
