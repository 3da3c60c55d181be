"""The supply of winnable deals, and the solver processes that find and grade them."""
