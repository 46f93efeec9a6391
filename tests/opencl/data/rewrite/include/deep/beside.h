void from_deep(void) { printf("deep\n"); }
