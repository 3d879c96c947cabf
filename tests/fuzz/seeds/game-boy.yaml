{ROM: game.gb, Models: [dmg, 'p2:cgb'], Boot_Skew: 5ms, frames: 9, tick: main, sync: '$C000:2'}
