"""The assistant: its dialogue, its question answering, its hearing and its voice.

A folder imports only from those on the lines below it:

    nodes/               the agent, listener and speaker nodes
    knowledge/           answers that need a model
    dialogue/            when it speaks, and which sentence it chooses
    routing/  speech/    what an utterance asks for; sound in and out
    wording/  models/    words and phrases; the embedder and the observer

The sentences and word lists themselves are in config/languages/.
"""
