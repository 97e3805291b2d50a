questions:
  size: How many entries has stock?
  names: What are the keys of stock, in order?
  noted: What is note?
