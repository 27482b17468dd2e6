INSERT INTO hubbub_internal.embeddings SELECT $model, md5(text)::UUID, embedding FROM encoded;
