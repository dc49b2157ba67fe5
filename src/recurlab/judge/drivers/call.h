/* Comes after that file. Calls RECURLAB_CALL with each argument, and prints what it returns. */
#undef main

#ifdef __cplusplus
static void recurlab_show(const std::string &row) { std::cout << row << '\n'; }
static void recurlab_show(long long column) { std::cout << column << ' '; }
template <class A, class B> static void recurlab_show(const std::pair<A, B> &square) {
    std::cout << square.first << ' ' << square.second << ' ';
}
template <class T> static void recurlab_show(const std::vector<T> &list) {
    for (const auto &item : list) recurlab_show(item);
    std::cout << '\n';
}
static void recurlab_say(bool, int) {}
template <class T> static void recurlab_say(const T &count, int) {
    std::cout << "\nreturned " << count << '\n';
}
template <class T> static void recurlab_say(const std::vector<T> &boards, int recurlab_n) {
    std::cout << "\nreturned " << boards.size() << " of them\n";
    if (recurlab_n <= 8) recurlab_show(boards);
}
#endif

static void recurlab_call(int recurlab_n) {
#if defined(RECURLAB_VOID)
    RECURLAB_CALL(recurlab_n);
#elif defined(RECURLAB_BOARDS)
    int recurlab_count = 0, *recurlab_heights = NULL;
    char ***recurlab_boards = RECURLAB_CALL(recurlab_n, &recurlab_count, &recurlab_heights);
    printf("\nreturned %d of them\n", recurlab_count);
    for (int i = 0; recurlab_n <= 8 && i < recurlab_count * recurlab_n; i++)
        printf("%.*s\n", recurlab_n, recurlab_boards[i / recurlab_n][i % recurlab_n]);
#elif defined(__cplusplus)
    recurlab_say(RECURLAB_CALL(recurlab_n), recurlab_n);
#else
    __auto_type recurlab_count = RECURLAB_CALL(recurlab_n);
    if (sizeof recurlab_count > 1) printf("\nreturned %lld\n", (long long)recurlab_count);
#endif
}

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        if (i > 1) puts("\f\f");
        recurlab_call(atoi(argv[i]));
    }
    return 0;
}
