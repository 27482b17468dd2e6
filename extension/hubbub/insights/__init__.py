"""The client's next question: rivals, changes, spikes, volumes and who is named."""
