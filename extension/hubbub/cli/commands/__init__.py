"""One module for each command. A docstring there is the command's help."""
