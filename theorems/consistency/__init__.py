"""Methods whose risk tends to the Bayes risk as the sample grows."""
