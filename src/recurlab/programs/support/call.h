/* Comes after a user's file. It makes RECURLAB_CALL for each n, and prints the result as JSON. */
#undef main
#define RECURLAB_MAX_ITEMS 3000

#ifdef __cplusplus
static void recurlab_show(bool truth) { std::cout << (truth ? "true" : "false"); }
static void recurlab_show(char letter) { std::cout << '"' << letter << '"'; }
static void recurlab_show(const std::string &text) { std::cout << '"' << text << '"'; }
template <class T> static void recurlab_show(const T &number) { std::cout << number; }
template <class A, class B> static void recurlab_show(const std::pair<A, B> &pair) {
    std::cout << '[' << pair.first << ',' << pair.second << ']';
}
template <class T> static void recurlab_show(const std::vector<T> &items) {
    if (items.size() > RECURLAB_MAX_ITEMS) {
        std::cout << "{\"length\":" << items.size() << '}';
        return;
    }
    std::cout << '[';
    for (size_t i = 0; i < items.size(); i++) {
        if (i) std::cout << ',';
        recurlab_show(T(items[i]));
    }
    std::cout << ']';
}
#endif

static void recurlab_call(int n) {
#if defined(RECURLAB_GIVES_NOTHING)
    RECURLAB_CALL;
#elif defined(__cplusplus)
    auto result = RECURLAB_CALL;
    std::cout << "\freturned ";
    recurlab_show(result);
#else
    __auto_type result = RECURLAB_CALL;
    if (sizeof result > 1) printf("\freturned %lld", (long long)result); /* or else it is a bool */
#endif
}

int main(int argc, char **argv) {
    while (*++argv) {
        puts("\f\f");
        recurlab_call(atoi(*argv));
    }
    return 0;
}
