/* Comes before a file whose function is to be called: what online judges include for their users. */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef __cplusplus
#include <algorithm>
#include <array>
#include <bitset>
#include <functional>
#include <iostream>
#include <map>
#include <numeric>
#include <queue>
#include <set>
#include <stack>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>
#ifdef RECURLAB_ONLINE
using namespace std;
#endif
#else
#include <stdbool.h>
#endif
#define main recurlab_their_main
