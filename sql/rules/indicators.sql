WITH
phrases_with_chance AS (
    -- Uses in as much general text. Each further word makes a phrase about 30 times rarer,
    -- and so does the entity's name before a product's.
    SELECT
        *,
        $all_words * greatest(1e-7, CAST(rarest AS DOUBLE) * pow(0.03, words - if(is_product, 0, 1))) AS by_chance
    FROM phrases
),
with_uniqueness AS (
{with_uniqueness}
),
with_keyness AS (
    -- The Poisson log-likelihood ratio, for phrases used more often than by chance.
    SELECT *, diversity * ln(greatest(diversity / by_chance, 1)) - greatest(diversity - by_chance, 0) AS keyness
    FROM with_uniqueness
)
SELECT
    $lang AS lang,
    * EXCLUDE (correction),
    correction IS NOT NULL AS is_corrected,
    -- In place of the paper's web search, a noisy label: two votes of five.
    coalesce(
        correction,
        CAST(with_link >= 5 AS INTEGER)
        + CAST(as_hashtag >= 1 AS INTEGER)
        + CAST(near_opinion >= 3 AND near_opinion >= 0.4 * groups AS INTEGER)
        + CAST(complete >= 0.7 * groups AS INTEGER)
        + CAST(percent_rank() OVER (ORDER BY keyness) >= 0.9 AS INTEGER)
        >= 2
    ) AS label
FROM with_keyness
ORDER BY phrase, tweets, diversity, burstiness
