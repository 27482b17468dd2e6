-- Merging a patch drops its null members.
INSERT INTO main.import_leftovers
SELECT id, json_merge_patch(json_object(), coalesce({extra}, json_object()), json_object({pairs})) AS fields
FROM hubbub_staged
WHERE fields <> json_object();
