SELECT bin, lang, count(*) AS tweets FROM report_tweets GROUP BY ALL ORDER BY ALL
