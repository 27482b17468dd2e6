"""What an aspect model learns from: corrections, tables of labels or titles, and web search."""
