# What the made-up guests say. Of the choices in {a|b}, one is drawn each time.
openings:
  - We came on a {Friday|Saturday|Sunday|Tuesday|Thursday} {evening|night|afternoon}.
  - Booked for {two|four|five|six|eight} {before the theatre|after work|for a birthday|for our anniversary}.
  - "{First|Second|Third} visit {this year|to this branch|since it opened}."
  - I took {my parents|the kids|a client|my sister|our team} here {last week|for lunch|on Sunday}.
  - Stopped in {after shopping|on the way to the station|on a whim|out of the rain}.
  - "{A colleague|A neighbour|Our hotel} told us about this place."
  - We had {two pizzas and a salad|the set menu|starters and pasta|the specials}.
complaints:
  waiting:
    - We waited {40 minutes|45 minutes|50 minutes|nearly an hour|over an hour} for {our mains|two pizzas|our food|the starters}.
    - The service was {very|painfully|really|far too} slow{|, even with half the tables empty| all evening}.
    - It took {20|25|30} minutes {just to get a menu|for anyone to take our order|to get the bill}.
    - The wait for {a table|the food|drinks} was {far too long|ridiculous|endless}{|, although we had booked}.
    - Our food took so long that {we missed the start of the film|the children fell asleep|we skipped dessert}.
    - Slow service {spoiled the evening|again|from start to finish}.
  staff:
    - The {waiter|waitress|manager|host} was {rude|dismissive|unfriendly} {when we asked to move|about a simple question|from the moment we sat down}.
    - Our {server|waiter} rolled his eyes {when I asked about allergens|at my mother|when we asked to split the bill}.
    - The manager {argued with us|shouted at my friend|blamed us} {instead of apologising|in front of everyone}.
    - The staff {ignored us|were rude to us|made us feel unwelcome}{| all night| throughout}.
  food:
    - The {pasta|risotto|lasagne|soup} was {bland|far too salty|tasteless|greasy}.
    - My {pizza|steak|chicken|garlic bread} was {burnt|dry|overcooked}{| and I left half of it| round the edges}.
    - The {pizza base|calzone|bruschetta} was {soggy|undercooked|doughy}{| in the middle}.
    - The {sauce|pesto|tiramisu} tasted like it came from a {supermarket|packet}.
  price:
    - The {prices|drinks|mains|desserts} are {a bit steep|overpriced|too expensive}{| for what you get| for a chain}.
    - "{A little|Rather|Quite} expensive{| for a weekday lunch| these days| for pizza}."
    - Prices have gone up {again|too much|a lot since last year}.
    - "{Nine|Ten|Eleven} pounds for a glass of house wine is too much."
  noise:
    - The music was {so|far too|much too} loud{| for a conversation| at our end of the room}.
    - It was so noisy that {we had to shout|I could not hear my wife|we left before dessert}.
    - The {dining room|back room} is {very noisy|deafening} {when it is full|at weekends}.
  cleanliness:
    - The {toilets|tables|menus|glasses} were {dirty|sticky|filthy|not clean}.
    - There was {old food on my fork|lipstick on my glass|a pile of crumbs on my seat}.
    - The floor {had not been swept|was sticky}{| under our table}.
  booking:
    - The {new |}booking {app|system|site} {lost our reservation|cancelled our table without telling us|gave our table away}.
    - The {new |}booking app {keeps crashing|would not accept my card|froze three times}.
    - Online booking {is broken|no longer works|is a nightmare now}{|, and nobody answers the phone}.
  delivery:
    - Our delivery {arrived cold|was an hour late|never arrived|turned up at the wrong house}.
    - The delivery {driver got lost|took two hours}{|, and I am still waiting for a refund}.
    - Ordered for delivery and {half the order was missing|the box was crushed}.
  portions:
    - The portions {are small|have shrunk|were tiny}{| for the price| compared with last time}.
    - My {starter|salad|ravioli} was {tiny|three mouthfuls at most}.
requests:
  vegan:
    - Please add {more|a few|some proper} vegan {dishes|options|desserts}.
    - I wish there were more {vegetarian|vegan|gluten-free} {options|mains} on the menu.
    - It would be nice to have a {gluten-free base|vegan cheese|children's menu}.
  hours:
    - I wish you {stayed open later|were open on Mondays|opened earlier at weekends}.
    - Please {keep the kitchen open after ten|open for breakfast}.
  seating:
    - They {need|could do with} more {high chairs|tables outside|comfortable chairs}.
praise:
  food:
    - The {pizza|pasta|lasagne|risotto|sea bass|gnocchi} was {delicious|excellent|superb|full of flavour|cooked perfectly}.
    - "{Best|Tastiest} {pizza|carbonara|garlic bread} I have had {in years|outside Italy|in this town}."
    - "{Lovely|Great|Really good|Fresh, tasty} food{|, as always| all round}."
    - We {loved|really enjoyed} the {burrata|meatballs|sourdough crust|mushroom ravioli}.
  staff:
    - The staff were {friendly|welcoming|so kind|lovely} {and attentive|and helpful|to our children|all evening}.
    - Our {waiter|waitress|server} was {charming|very helpful|brilliant|cheerful}{| and knew the menu well}.
    - The team {looked after us beautifully|made us feel at home|could not have been nicer}.
  atmosphere:
    - "{Cosy|Relaxed|Warm|Lively} atmosphere{| on a cold night| and pretty lighting}."
    - The {terrace|dining room|view|decor} is {beautiful|lovely|gorgeous}{| in the evening}.
  desserts:
    - The {tiramisu|cheesecake|ice cream|panna cotta} was {heavenly|wonderful|the highlight}.
  drinks:
    - "{Good|Excellent|Great} {wine list|cocktails|coffee}{| too}."
  price:
    - The {lunch deal|set menu} is {great|very good|excellent} value.
    - Prices are {fair|reasonable}{| for the area}.
  waiting:
    - The food {came quickly|arrived in ten minutes}{|, even though it was busy}.
    - "{Quick|Prompt|Speedy} service{| at lunch}."
verdicts:
  good:
    - "{We will|I will|We'll definitely} be back."
    - "{Highly|Warmly} recommended."
    - A {lovely|great|wonderful} {evening|meal|experience}.
  bad:
    - "{We won't|I will not} be {back|returning}."
    - "{Very|Really} disappointing."
    - Never again.
other_languages:
  - La pizza était très bonne mais nous avons attendu presque une heure pour être servis.
  - Le personnel est adorable et la terrasse est vraiment agréable le soir.
  - Das Essen war lecker, aber die Musik war leider viel zu laut für ein Gespräch.
  - La comida estaba muy rica y los camareros fueron muy amables con los niños.
