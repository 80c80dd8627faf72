"""`accord hook CLIENT`: put what an agent should know into its context, without its asking."""
