USE {target};
-- The catalogue lists schema main under the name that the client asked for.
SET VARIABLE main_shown_as = $shown_as
