SELECT DISTINCT lang FROM main.wikipedia_articles
