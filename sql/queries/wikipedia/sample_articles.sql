SELECT text FROM main.wikipedia_articles WHERE lang = 'en' ORDER BY hash(title), title LIMIT $articles
