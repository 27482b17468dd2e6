SELECT n.other_name
FROM unnest($names) AS given (name), main.other_names(given.name) AS n
WHERE n.lang = $lang
GROUP BY n.other_name
ORDER BY min(n.source = 'redirect'), length(n.other_name), n.other_name
LIMIT $most
