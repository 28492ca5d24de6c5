Feature: Auction
  Scenario: Higher bid
    Given the highest bid is 100
    And the leader is "Ann"
    When "Bob" bids 120
    Then the highest bid should be 120
    And the leader should be "Bob"
  Scenario: Equal bid
    Given the highest bid is 100
    And the leader is "Ann"
    When "Bob" bids 100
    Then the highest bid should be 100
    And the leader should be "Ann"
