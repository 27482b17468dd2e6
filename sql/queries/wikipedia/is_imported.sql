SELECT EXISTS (FROM main.wikipedia_anchors)
