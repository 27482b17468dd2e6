CREATE TABLE wikipedia_anchors (
    lang VARCHAR NOT NULL,
    key VARCHAR NOT NULL,
    anchor VARCHAR NOT NULL,
    title VARCHAR NOT NULL,
    links BIGINT NOT NULL,
    commonness DOUBLE NOT NULL
);
COMMENT ON TABLE wikipedia_anchors IS 'One row for each name and each article that Wikipedia uses it for.';
COMMENT ON COLUMN wikipedia_anchors.lang IS 'Which Wikipedia: en or zh.';
COMMENT ON COLUMN wikipedia_anchors.key IS 'The name''s letters and digits, in lower case and Simplified script.';
COMMENT ON COLUMN wikipedia_anchors.anchor IS 'One way in which the name is written.';
COMMENT ON COLUMN wikipedia_anchors.title IS 'The article, after redirects.';
COMMENT ON COLUMN wikipedia_anchors.links IS 'The links with this text to this article; 0 for a title or redirect that no link uses.';
COMMENT ON COLUMN wikipedia_anchors.commonness IS 'Their share of all links with this text. Without any, the name''s articles share equally.';

CREATE TABLE wikipedia_redirects (
    lang VARCHAR NOT NULL,
    key VARCHAR NOT NULL,
    redirect VARCHAR NOT NULL,
    title VARCHAR NOT NULL
);
COMMENT ON TABLE wikipedia_redirects IS 'One row for each other title of an article.';
COMMENT ON COLUMN wikipedia_redirects.lang IS 'Which Wikipedia: en or zh.';
COMMENT ON COLUMN wikipedia_redirects.key IS 'The redirect''s letters and digits, in lower case and Simplified script.';
COMMENT ON COLUMN wikipedia_redirects.redirect IS 'The other title.';
COMMENT ON COLUMN wikipedia_redirects.title IS 'The article that it leads to.';

CREATE TABLE wikipedia_titles (title_en VARCHAR NOT NULL, title_zh VARCHAR NOT NULL);
COMMENT ON TABLE wikipedia_titles IS 'One row for each article that a language link joins to its counterpart.';
COMMENT ON COLUMN wikipedia_titles.title_en IS 'The title in the English Wikipedia.';
COMMENT ON COLUMN wikipedia_titles.title_zh IS 'The title in the Chinese Wikipedia.';

CREATE TABLE wikipedia_articles (lang VARCHAR NOT NULL, title VARCHAR NOT NULL, text VARCHAR NOT NULL);
COMMENT ON TABLE wikipedia_articles IS 'One row for each article that a name most often stands for, or that is the counterpart of one.';
COMMENT ON COLUMN wikipedia_articles.lang IS 'Which Wikipedia: en or zh.';
COMMENT ON COLUMN wikipedia_articles.title IS 'The article''s title.';
COMMENT ON COLUMN wikipedia_articles.text IS 'Its introduction, without markup.';

-- The LDA topic vector of each English article.
CREATE TABLE hubbub_internal.wikipedia_topics (title VARCHAR NOT NULL, topics FLOAT[] NOT NULL);
