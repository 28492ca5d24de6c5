Feature: A fee is not made out of the limits around it
  @types
  Scenario: Limits
    * the letter limit is 2
    * the packet limit is 12
    * the parcel limit is 25
  Scenario: A packet
    Given the weight is more than the letter limit
    And the weight is at most the packet limit
    When the clerk weighs it
    Then the fee should be 7
  Scenario: A parcel
    Given the weight is more than the packet limit
    And the weight is at most the parcel limit
    When the clerk weighs it
    Then the fee should be 13
