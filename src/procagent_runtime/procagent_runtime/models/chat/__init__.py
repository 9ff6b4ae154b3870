"""Language and vision-language models, in process or on a llama.cpp server, behind one interface."""
