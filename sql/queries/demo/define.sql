CALL define_entity($name, $keywords)
