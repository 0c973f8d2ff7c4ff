# What all niches share. Any key of niche.yaml may stand here, and a niche's own value wins.
# As it is, this file sets nothing: the niches run by rule alone and spend no money.

# A model judges and writes up items. Any OpenAI-compatible endpoint will do, one on this machine too.
# Keep its key out of this file: set MODEL_KEY in the home's .env file, or in Parameter Store on AWS.
# models:
#   main:
#     base_url: https://models.example/v1
#     model: some-model
#     api_key: "${MODEL_KEY}"
# budget:
#   calls_per_day: 2000

# Where the site is served, for the links in feeds and messages. On AWS, the stack's address by default.
# site_url: https://news.example
