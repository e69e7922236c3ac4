"""`check`: the measurements that need no labels, and the findings that follow from them."""
