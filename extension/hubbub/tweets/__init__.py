"""From the user's table to an entity's analysed tweets: find, survey, fetch and analyse."""
