# What is said before a step begins (dialogue/briefings.py).
ahead: Coming up, {step}.
warning: "Warning: {text}"
needs: You need {things}.
understood: Do you understand?
