SELECT post, text, lang, created_at, author
FROM report_posts
WHERE post IN (SELECT post FROM report_entries WHERE least_size <= $size)
ORDER BY post
