-- The tunables, the hero and the lists of records.
TILE = 40
COLUMNS = 20
ROWS = 5
TOP = 200
WALK_SPEED = 150
SLIME_SECONDS = 0.9

gold = 0
steps = 0
message = "Find the key"

hero = { x = 60, y = 280, health = 9, level = 1, experience = 0, bag = {} }

quests = {
  { title = "First coins", counts = "coin", goal = 2, progress = 0, done = false, reward = 10 },
  { title = "Pest control", counts = "slime", goal = 3, progress = 0, done = false, reward = 25 },
  { title = "Collector", counts = "item", goal = 3, progress = 0, done = false, reward = 40 },
  { title = "Hoarder", counts = "coin", goal = 30, progress = 0, done = false, reward = 99 },
}

items = {
  { id = "key", x = 140, y = 280, tint = "yellow", worth = 5, taken = false },
  { id = "potion", x = 260, y = 290, tint = "red", worth = 8, taken = false },
  { id = "sword", x = 420, y = 270, tint = "white", worth = 20, taken = false },
  { id = "crown", x = 700, y = 370, tint = "orange", worth = 50, taken = false },
}

function make_level()
  cells = {}
  for row = 1, ROWS do
    cells[row] = {}
    for column = 1, COLUMNS do
      cells[row][column] = math.random() < 0.35 and "coin" or "floor"
    end
  end
end
