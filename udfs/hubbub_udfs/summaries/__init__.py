"""Co-ranking and selection of summaries (Ren et al., 2016, section 4.4)."""
