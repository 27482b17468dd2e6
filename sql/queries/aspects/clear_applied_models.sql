DELETE FROM main.aspect_models WHERE entity = $entity AND period IN $periods AND NOT is_trained
