SELECT title, text FROM main.wikipedia_articles WHERE lang = 'en'
