/* A case is a grid's size, and then some calls. Each is its number here, and three arguments. */
enum { RECURLAB_INIT, RECURLAB_PLACE, RECURLAB_IS_FULL, RECURLAB_HAS_LINE, RECURLAB_FREE };

void recurlab_perform(void) {
    int width = recurlab_get(), height = recurlab_get(), calls = recurlab_get();
    long blocks_before = recurlab_blocks;
    Grille *grid = initGrille(width, height);
    recurlab_put(grid != NULL);
    while (calls--) {
        int call = recurlab_get(), a = recurlab_get(), b = recurlab_get(), c = recurlab_get();
        if (!grid) continue;
#ifdef RECURLAB_HAS_placerPion
        if (call == RECURLAB_PLACE) recurlab_put(placerPion(grid, a, b, c));
#endif
#ifdef RECURLAB_HAS_estPleineGrille
        if (call == RECURLAB_IS_FULL) recurlab_put(estPleineGrille(grid));
#endif
#ifdef RECURLAB_HAS_alignePion
        if (call == RECURLAB_HAS_LINE) recurlab_put(alignePion(grid, a, b, c));
#endif
#ifdef RECURLAB_HAS_libererGrille
        if (call == RECURLAB_FREE) libererGrille(grid), recurlab_put(recurlab_blocks - blocks_before);
#endif
    }
}
