/* Part of lj_tab.c. An update loop over many entities spends most of its time waiting for their objects to reach the
   cache, so it asks for them some turns ahead. */

static LJ_AINLINE void prefetch_item(GCtab *list, int32_t soon, int32_t later)
{
  if (inarray(list, later) && tvisgcv(arrayslot(list, later))) {
    char *object = (char *)gcV(arrayslot(list, later));
    __builtin_prefetch(object);
    __builtin_prefetch(object + sizeof(GCtab));
  }
  if (inarray(list, soon) && tvistab(arrayslot(list, soon))) {
    char *nodes = (char *)noderef(tabV(arrayslot(list, soon))->node);
    __builtin_prefetch(nodes);
    __builtin_prefetch(nodes + 2 * sizeof(Node) - 1);
  }
}

/* Fetches the items at `later` in three lists, and the first nodes of the table at `soon` in the first, which has arrived by now. */
void lj_tab_prefetch(GCtab *a, GCtab *b, GCtab *c, int32_t soon, int32_t later)
{
  prefetch_item(a, soon, later);
  prefetch_item(b, -1, later);
  prefetch_item(c, -1, later);
}
