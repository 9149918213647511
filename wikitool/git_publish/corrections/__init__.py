"""`correct`: publish the owner's word on a claim."""
