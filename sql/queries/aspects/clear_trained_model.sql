DELETE FROM main.aspect_models WHERE entity = $entity AND method = $method AND is_trained
