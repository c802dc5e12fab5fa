base: ../recipe.yaml
mixture:
  rounds:
    {rest14: 3, lap14: 2.5, rest16: 3, mams: 2.5, twitter: 0, restaurants: 0.3, laptops: 0.4, hotels: 0.2, groceries: 0.1,
     dmaste: 1, amazon: 1.2, sentences: 0.6, reviews: 1.6,
     translated_restaurants: 0.6, translated_laptops: 0.3, translated_hotels: 0.2, translated_groceries: 0.06, russian: 0.8,
     foreign_reviews: 3}
  in_passages: 0.3
  terms_as_topics: 0.2
  after_things: 0.25
  also_overall: 0.5
  swapped: 500
  swapped_in_mams: 0
  reversed: 1500
  joined: 2700
encoder: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
# The lexicon is English, and what leans on it would not carry over.
lexicon: none
opinion_weight: 0
# A third less work, 7 MB less to ship, and the layers that align the languages stay as they are.
frozen_layers: 4
layer_decay: 0.9
learning_rate: 2.5e-4
per_device_train_batch_size: 32
