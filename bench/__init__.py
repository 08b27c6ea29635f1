"""polykiln's benchmarks. Run them from the checkout: python3 -m bench [AREA[.SECTION]...]"""
