DELETE FROM main.aspect_model_labels WHERE entity = $entity AND method = $method
