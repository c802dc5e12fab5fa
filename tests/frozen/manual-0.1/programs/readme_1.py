from transformers import pipeline

import hf_absa

absa = pipeline("aspect-sentiment", model=hf_absa.starter())
for entry in absa("The screen is gorgeous but the battery dies by noon."):
    print(entry["aspect"], entry["label"])  # screen positive, battery negative
